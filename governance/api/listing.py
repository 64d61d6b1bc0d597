"""Lists with filters and cursor pages."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError
from django.db.models import QuerySet
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework.exceptions import NotFound
from rest_framework.generics import GenericAPIView
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

from governance import limits
from governance.api.base import Endpoint, query_arguments
from governance.errors import Invalid
from governance.results import Result
from governance.secret_scan import redact


class Pages(CursorPagination):
    page_size = 50
    max_page_size = limits.PAGE_ITEMS
    page_size_query_param = "limit"
    template = None

    def get_ordering(self, request: Request, queryset: QuerySet, view: Any) -> tuple[str, ...]:
        return tuple(view.ordering)

    def decode_cursor(self, request: Request) -> Cursor | None:
        """DRF reads a cursor that says nothing as the first page, and a follower would loop on it."""
        cursor = super().decode_cursor(request)
        if cursor and request.query_params["cursor"] and not any(cursor):
            raise NotFound
        return cursor

    def get_page_size(self, request: Request) -> int:
        """`page_size` is DRF's usual name for `limit`."""
        size = (
            request.query_params.get("limit") or request.query_params.get("page_size") or str(self.page_size)
        )
        if not size.isdecimal() or len(size) > 9 or int(size) < 1:
            raise Invalid("limit", f"must be from 1 to {self.max_page_size}.")
        return min(int(size), limits.PAGE_ITEMS)


class Listing(Endpoint, GenericAPIView):
    """Subclasses set `queryset`, whose `visible_to` decides what is listed."""

    filter_backends = [DjangoFilterBackend]
    filterset_class: Any
    pagination_class = Pages
    ordering: tuple[str, ...] = ("id",)

    def describe(self, row: Any) -> Result:
        raise NotImplementedError

    def visible(self) -> QuerySet:
        rows: QuerySet = self.get_queryset().visible_to(self.actor)  # type: ignore[attr-defined]
        return rows

    def get(self, request: Request) -> Response:
        return self.get_paginated_response([self.describe(row) for row in self.page()])

    def page(self) -> list[Any]:
        rows = self._filtered(self.visible())
        try:
            return list(self.paginate_queryset(rows) or ())
        except (NotFound, ValidationError, ValueError, OverflowError, DataError):
            if "cursor" in self.request.query_params:
                raise Invalid("cursor", "is not one of ours. Follow a page's `next` link.") from None
            raise Invalid("query", "holds a date or number that is out of range.") from None

    def _filtered(self, rows: QuerySet) -> QuerySet:
        filters = self.filterset_class(self.request.query_params, rows)
        # A misspelt filter would otherwise list everything.
        known = [*filters.filters, "limit", "cursor"]
        for name, value in query_arguments(self.request).items():
            if name not in (*known, "page_size"):
                raise Invalid(redact(name)[:100], f"is not a filter here. There are: {', '.join(known)}.")
            if isinstance(value, list):
                raise Invalid(name, "is given more than once. Give one value.")
        for name, problems in filters.errors.items():
            raise Invalid(name, problems[0])
        filtered: QuerySet = filters.qs
        return filtered
