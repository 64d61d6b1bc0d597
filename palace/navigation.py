"""The admin's top bar and tabs, for one person on one page."""

from typing import NamedTuple

from django.urls import reverse

from governance.actors import Actor
from governance.admin_pages import LINKS, Section, holds


class Item(NamedTuple):
    label: str
    url: str
    current: bool


class Navigation(NamedTuple):
    sections: list[Item]
    tabs: list[Item]


def navigation(actor: Actor, path: str) -> Navigation:
    urls = {link: reverse(link.url_name) for link in LINKS if holds(actor, link.role)}
    # The inbox's address begins every other, so it matches only itself and its own pages.
    home = reverse("admin:index")
    path = home if path.startswith(f"{home}inbox/") else path
    above = [link for link, url in urls.items() if path == url or (url != home and path.startswith(url))]
    here = max(above, key=lambda link: len(urls[link]), default=None)
    by_section = {section: [link for link in urls if link.section == section] for section in Section}
    sections = [
        Item(section, urls[links[0]], here in links) for section, links in by_section.items() if links
    ]
    tabs = [Item(link.label, urls[link], link == here) for link in by_section[here.section]] if here else []
    return Navigation(sections, tabs if len(tabs) > 1 else [])
