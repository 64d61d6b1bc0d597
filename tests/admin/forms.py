"""Submits a page's form through Django's test client, with the values that a browser would send."""

import re
from html.parser import HTMLParser
from urllib.parse import urljoin

from django.http import HttpResponse


class Forms(HTMLParser):
    """Collects each posting form of the main content as its action, values and buttons."""

    def __init__(self, page):
        super().__init__()
        self.forms, self.form, self.open = [], None, {}
        self.feed(page[page.index("<main") :])

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form" and given.get("method") == "post":
            self.form = {"action": given.get("action", ""), "values": {}, "buttons": []}
            self.forms.append(self.form)
        elif self.form and tag in ("textarea", "select", "button"):
            self.open = given | {"text": ""}
        elif self.form and tag == "option" and "disabled" not in self.open:
            if "selected" in given or self.open["name"] not in self.form["values"]:
                self.form["values"][self.open["name"]] = given["value"]
        elif self.form and tag == "input" and "disabled" not in given:
            self.add_input(given)

    def add_input(self, given):
        if given["type"] not in ("checkbox", "radio") or "checked" in given:
            value = given.get("value", "on" if "checked" in given else "")
            one_line = re.sub("[\r\n]", "", value) if given["type"] == "text" else value
            self.form["values"].setdefault(given["name"], []).append(one_line)

    def handle_data(self, data):
        if self.open:
            self.open["text"] += data

    def handle_endtag(self, tag):
        if tag == "form":
            self.form = None
        elif self.form and tag == "textarea":
            self.form["values"][self.open["name"]] = self.open["text"].removeprefix("\n")
        elif self.form and tag == "button":
            self.form["buttons"].append(self.open)
        if tag in ("textarea", "select", "button"):
            self.open = {}


def submit(client, page, button=None, /, *, nth=0, **typed):
    """Press the `nth` button with this label, or else the first of all, on a page or at a path."""
    page = page if isinstance(page, HttpResponse) else client.get(page)
    pairs = [(form, it) for form in Forms(page.text).forms for it in form["buttons"]]
    form, pressed = [(form, it) for form, it in pairs if button in (None, it["text"].strip())][nth]
    values = form["values"] | typed | ({pressed["name"]: pressed["value"]} if "name" in pressed else {})
    crlf = {
        name: re.sub("\r\n|\r|\n", "\r\n", it) if isinstance(it, str) else it for name, it in values.items()
    }
    here = page.wsgi_request.get_full_path()
    target = urljoin(here, pressed.get("formaction", form["action"]))
    return client.post(target, crlf, follow=True, headers={"Referer": f"http://testserver{here}"})


def messages_of(response):
    return [str(message) for message in response.context["messages"]]
