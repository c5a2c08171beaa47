from django.urls import path

from quiz.idioms import views

app_name = "idioms"
urlpatterns = [path("<path:text>/", views.entry, name="entry")]
