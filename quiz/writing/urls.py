from django.urls import path

from quiz.writing import views

app_name = "writing"
urlpatterns = [path("", views.helper, name="helper")]
