from django.urls import path

from quiz.sets.views import files, previews, problems, sets

app_name = "problems"
urlpatterns = [
    path("", sets.sets, name="sets"),
    path("new/", sets.new, name="new"),
    path("draw/", sets.draw, name="draw"),
    path("import/", previews.upload, name="import"),
    path("import/template.<slug:extension>", files.template, name="template"),
    path("import/<int:pk>/", previews.preview, name="preview"),
    path("import/<int:pk>/hints/", previews.hints, name="hints"),
    path("import/<int:pk>/discard/", previews.discard, name="discard"),
    path("import/<int:pk>/take/", previews.take, name="take"),
    path("import/items/<int:pk>/", previews.item, name="item"),
    path("import/items/<int:pk>/edit/", previews.edit_item, name="edit_item"),
    path("<int:pk>/", sets.detail, name="set"),
    path("<int:pk>/score/", sets.system_score, name="system_score"),
    path("<int:pk>/settings/", sets.settings, name="settings"),
    path("<int:pk>/copy/", sets.copy, name="copy"),
    path("<int:pk>/move/", sets.move, name="move"),
    path("<int:pk>/delete/", sets.delete, name="delete"),
    path("<int:pk>/write/", problems.write, name="write"),
    path("<int:pk>/print/", files.print_set, name="print"),
    path("<int:pk>/export.<slug:extension>", files.export, name="export"),
    path("problems/<int:pk>/", problems.problem, name="problem"),
    path("problems/<int:pk>/edit/", problems.edit_problem, name="edit_problem"),
]
