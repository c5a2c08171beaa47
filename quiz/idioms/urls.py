from django.urls import path

from quiz.idioms import views

app_name = "idioms"
urlpatterns = [
    path("", views.index, name="search"),
    path("compare/", views.comparison, name="compare"),
    path("level/<int:number>/", views.level, name="level"),
    path("stories/<slug:kind>/", views.stories, name="stories"),
    path("<path:text>/", views.entry, name="entry"),
]
