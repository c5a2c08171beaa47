"""Finding what a route names. Whatever is someone else's does not exist."""

from uuid import UUID, uuid4

from django.shortcuts import get_object_or_404

from quiz.accounts.access import UserRequest
from quiz.classes.models import Assignment, Classroom, Item, Member


def taught_class(request: UserRequest, classroom_id: int) -> Classroom:
    return get_object_or_404(request.user.classrooms, pk=classroom_id)


def taught_member(request: UserRequest, member_id: int) -> Member:
    members = Member.objects.select_related("classroom", "pupil")
    return get_object_or_404(members, pk=member_id, classroom__teacher=request.user)


def taught_assignment(request: UserRequest, assignment_id: int) -> Assignment:
    assignments = Assignment.objects.select_related("classroom")
    return get_object_or_404(assignments, pk=assignment_id, classroom__teacher=request.user)


def given_assignment(request: UserRequest, assignment_id: int) -> Assignment:
    """An assignment of a class in which the user is a pupil."""
    assignments = Assignment.objects.select_related("classroom")
    return get_object_or_404(assignments, pk=assignment_id, classroom__members__pupil=request.user)


def numbered_item(assignment: Assignment, number: int) -> Item:
    return get_object_or_404(assignment.items.select_related("question", "prediction"), number=number)


def sent_token(request: UserRequest) -> UUID:
    """What tells one press of a button from the same press sent again."""
    try:
        return UUID(request.POST.get("form_token", ""))
    except ValueError:
        return uuid4()
