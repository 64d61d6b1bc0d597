import pytest
from django.contrib.auth.models import User
from playwright.sync_api import expect

from tests.admin.support import assert_accessible
from tests.support import make_user


def sign_in(client, user):
    user.set_password("a long pass phrase")
    user.save()
    form = {"username": user.username, "password": "a long pass phrase", "next": "/admin/"}
    return client.post("/admin/login/", form, follow=True)


def test_a_role_is_enough_to_sign_in(palace, client):
    response = sign_in(client, make_user("viewer", "Viewer"))
    assert response.redirect_chain == [("/admin/", 302)]


def test_staff_with_no_role_are_told_what_they_lack(palace, client):
    response = sign_in(client, User.objects.create_user("staff", is_staff=True))
    assert "has no role" in response.text
    assert client.get("/admin/").status_code == 302


@pytest.mark.parametrize("color_scheme", ["light", "dark"])
def test_the_frame_is_accessible(browse, color_scheme):
    page = browse(path="/admin/nowhere/", color_scheme=color_scheme)
    expect(page.get_by_role("heading", name="Not found")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Sign out").click()
    page.goto("/admin/")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert_accessible(page)
