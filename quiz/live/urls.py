from django.urls import path

from quiz.live.views import joining, phone, projector, reports, room, starting

app_name = "live"
urlpatterns = [
    path("", joining.home, name="home"),
    path("new/", starting.from_bank, name="new"),
    path("new/<int:set_id>/", starting.from_set, name="from_set"),
    path("join/<str:code>/", joining.join, name="join"),
    path("<int:game_id>/play/", phone.play, name="play"),
    path("<int:game_id>/", projector.projector, name="projector"),
    path("<int:game_id>/qr.svg", projector.qr_code, name="qr_code"),
    path("<int:game_id>/room/", room.room, name="room"),
    path("<int:game_id>/room/<int:player_id>/", room.player, name="player"),
    path("<int:game_id>/end/", room.end, name="end"),
    path("<int:game_id>/delete/", room.delete, name="delete"),
    path("<int:game_id>/report/", reports.report, name="report"),
    path("<int:game_id>/report.xlsx", reports.download, name="download"),
    path("<int:game_id>/report/<int:number>/", reports.item, name="item"),
    path("<int:game_id>/report/players/<int:player_id>/", reports.paper, name="paper"),
]
