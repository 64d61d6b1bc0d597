from tests.admin.support import assert_accessible
from tests.team.support import bearer


def test_a_token_is_created_shown_once_used_and_revoked(browse, client):
    page = browse(path="/admin/tokens/")
    page.get_by_role("link", name="New token").click()
    page.get_by_label("Name").fill("<b>ci</b>")
    page.get_by_label("Projects").fill("Shop/")
    page.get_by_role("button", name="Create").click()
    assert "must be a slug" in page.get_by_role("alert").inner_text()
    assert_accessible(page)
    page.get_by_label("Projects").fill("Shop, blog")
    page.get_by_role("button", name="Create").click()
    token = page.get_by_label("<b>ci</b>").input_value()
    assert_accessible(page)
    assert client.get("/api/v1/whoami/", headers=bearer(token)).json()["projects"] == ["blog", "shop"]

    page.get_by_role("link", name="Done").click()
    assert token not in page.content()
    assert_accessible(page)
    page.get_by_text("Revoke…").click()
    page.get_by_role("button", name="Revoke for good").click()
    page.get_by_text("Revoked <b>ci</b>.").wait_for()
    assert client.get("/api/v1/whoami/", headers=bearer(token)).status_code == 401


def test_the_api_docs_load_from_this_server_alone(browse):
    page = browse(path="/api/v1/docs/")
    page.locator("#operations-route-get_route").click()
    page.locator("[data-param-name=intent]").wait_for()
    assert page.get_by_role("button", name="Authorize").count()
