import json

import pytest
from django.forms import model_to_dict

from quiz.idioms.models import Idiom
from quiz.idioms.search import search


@pytest.fixture
def edit(dictionary, client_for):
    client = client_for("staff", is_staff=True, is_superuser=True)

    def post(idiom, **changes):
        fields = model_to_dict(idiom) | {"synonyms": json.dumps(idiom.synonyms)} | changes
        data = {field: value for field, value in fields.items() if value is not None}
        return client.post(f"/admin/idioms/idiom/{idiom.pk}/change/", data)

    return post


def test_search_follows_an_edited_reading_even_after_content_is_loaded_again(edit, load_sample):
    idiom = Idiom.objects.get(text="画蛇添足")
    assert edit(idiom, pinyin="kuà shé tiān zú").status_code == 302
    for _ in range(2):
        assert search("kuashe").by_spelling == search("kstz").by_spelling == [idiom.pk]
        assert search("huashe").by_spelling == []
        load_sample()


def test_a_new_entry_is_found_in_both_scripts_and_by_numbered_pinyin(db):
    idiom = Idiom.objects.create(text="绿鸟飞来", definition="鸟来了。", pinyin="Lv4 niao3fei1 lai2")
    for query in ["綠鳥", "绿鸟", "lǜniǎo", "lnfl"]:
        assert search(query).by_spelling == [idiom.pk]


@pytest.mark.parametrize("synonyms", ['["多此一举"]', '{"idiom": "多此一举"}', '[{"idiom": "多此一举"}]'])
def test_near_synonyms_of_the_wrong_shape_are_refused(edit, synonyms):
    assert "Give a list" in edit(Idiom.objects.get(text="画蛇添足"), synonyms=synonyms).text


def test_near_synonyms_can_be_cleared(edit):
    edit(Idiom.objects.get(text="画蛇添足"), synonyms="")
    assert Idiom.objects.get(text="画蛇添足").synonyms == []
