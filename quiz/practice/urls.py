from django.urls import path

from quiz.practice.views import exams, home, mock_papers, notebook, progress, rounds, scoreboard

app_name = "practice"
urlpatterns = [
    path("", home.home, name="home"),
    path("rounds/", home.start, name="start"),
    path("rounds/<int:round_id>/", rounds.round_page, name="round"),
    path("rounds/<int:round_id>/<int:number>/", rounds.step_page, name="step"),
    path("rounds/<int:round_id>/<int:number>/report/", rounds.report, name="report"),
    path("rounds/<int:round_id>/<int:number>/fits/", rounds.mine_fits, name="mine_fits"),
    path("exams/", exams.exams, name="exams"),
    path("exams/paper/<int:round_id>/", mock_papers.paper, name="paper"),
    path("exams/paper/<int:round_id>/<int:number>/", mock_papers.question, name="paper_question"),
    path("scoreboard/", scoreboard.scoreboard, name="scoreboard"),
    path("progress/", progress.progress, name="progress"),
    path("notebook/", notebook.notebook, name="notebook"),
    path("notebook/anki/", notebook.anki_export, name="notebook_anki"),
    path("list/", notebook.notebook, {"listed": True}, name="list"),
    path("list/anki/", notebook.anki_export, {"listed": True}, name="list_anki"),
    path("list/<int:idiom_id>/", notebook.set_listed, name="set_listed"),
]
