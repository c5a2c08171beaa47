from django.urls import include, path

from quiz.classes.views import (
    allowances,
    assignments,
    classrooms,
    home,
    joining,
    pupils,
    reports,
    results,
    roster,
    sitting,
)

app_name = "classes"

_classroom = [
    path("", classrooms.classroom, name="classroom"),
    path("settings/", classrooms.settings, name="settings"),
    path("delete/", classrooms.delete, name="delete"),
    path("invite/", joining.invite, name="invite"),
    path("invite/qr.svg", joining.qr_code, name="qr_code"),
    path("invite/new-code/", joining.new_code, name="new_code"),
    path("roster/", roster.roster, name="roster"),
    path("slips/", roster.new_slips, name="new_slips"),
    path("slips/<str:token>/", roster.slips, name="slips"),
    path("gradebook/", classrooms.gradebook, name="gradebook"),
    path("gradebook.xlsx", classrooms.gradebook_download, name="gradebook_download"),
]
_pupil = [
    path("", pupils.pupil, name="pupil"),
    path("password/", pupils.reset_password, name="reset_password"),
    path("remove/", pupils.remove, name="remove"),
]
_assignment = [
    # For the pupils.
    path("", results.assignment, name="assignment"),
    path("start/", sitting.start, name="start"),
    path("questions/<int:position>/", sitting.question, name="question"),
    path("hand-in/", sitting.hand_in, name="hand_in"),
    path("review/<int:number>/", results.review, name="review"),
    # For the teacher.
    path("change/", assignments.change, name="change"),
    path("release/", assignments.release, name="release"),
    path("delete/", assignments.delete, name="delete_assignment"),
    path("weights/", assignments.weights, name="weights"),
    path("follow-up/", assignments.follow_up, name="follow_up"),
    path("allowances/<int:member_id>/", allowances.allowance, name="allowance"),
    path("system/", assignments.system_progress, name="system_progress"),
    path("report/", reports.report, name="report"),
    path("report.xlsx", reports.download, name="report_download"),
    path("report/<int:number>/", reports.item, name="item"),
    path("report/<int:number>/accept/", reports.accept, name="accept"),
    path("report/<int:number>/explanation/", reports.explanation, name="explanation"),
    path("papers/<int:member_id>/", reports.paper, name="paper"),
    path("projector/<int:number>/", reports.projector, name="projector"),
]
urlpatterns = [
    path("", home.home, name="home"),
    path("new/", home.new_class, name="new"),
    path("join/", joining.enter_code, name="enter_code"),
    path("join/<str:code>/", joining.join, name="join"),
    path("assign/<int:set_id>/", assignments.assign, name="assign"),
    path("<int:classroom_id>/", include(_classroom)),
    path("pupils/<int:member_id>/", include(_pupil)),
    path("assignments/<int:assignment_id>/", include(_assignment)),
]
