from axes.models import AccessAttempt

from chengyu_site.tests.database_fixtures import PASSWORD
from quiz.accounts.models import User
from quiz.idioms.models import Idiom


def test_pinyin_and_script_follow_my_settings(client, db):
    idiom = Idiom.objects.create(text="画蛇添足", pinyin="huà shé tiān zú", definition="比喻多余的举动。")
    client.post(f"/list/{idiom.pk}/", {"listed": "1"})
    page = client.get("/list/", headers={"Accept-Language": "zh"}).text
    assert "画<rt>huà</rt>" in page and "多余的举动" in page
    client.post("/account/", {"traditional": "on"})
    page = client.get("/list/", headers={"Accept-Language": "zh"}).text
    assert "<rt>" not in page and "多餘的舉動" in page


def test_changing_my_password_keeps_me_logged_in(client_for):
    me, new = client_for("me"), "another good password"
    me.post("/account/password/", {"old_password": PASSWORD, "new_password1": new, "new_password2": new})
    assert User.objects.get().check_password(new)
    assert me.get("/account/download/").json()["username"] == "me"


def test_deleting_my_account_needs_my_password(client_for):
    me = client_for("me")
    assert "not your password" in me.post("/account/delete/", {"understood": "on", "password": "x"}).text
    me.post("/account/delete/", {"understood": "on", "password": PASSWORD})
    assert not User.objects.exists()


def test_a_guest_can_delete_their_data(client, db):
    client.post("/account/", {})
    client.post("/account/delete/", {"understood": "on"})
    assert not User.objects.exists()


def test_a_deleted_account_leaves_no_failed_logins(client, client_for):
    me = client_for("me")
    for name in ("me", "ME", "classmate"):
        client.post("/account/login/", {"username": name, "password": "wrong"})
    me.post("/account/delete/", {"understood": "on", "password": PASSWORD})
    assert [attempt.username for attempt in AccessAttempt.objects.all()] == ["classmate"]
