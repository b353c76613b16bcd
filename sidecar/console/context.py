"""What every route is given: the console, and the reviewer who is asking."""

import time
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends, HTTPException, Request

from sidecar.config import Config
from sidecar.console.broker import BrokerWatch
from sidecar.console.drift import DriftBoard
from sidecar.console.identity import Identities, Reviewer
from sidecar.console.inspecting import Inspector
from sidecar.console.shadow_board import ShadowBoard
from sidecar.kafka.cluster import Cluster
from sidecar.review.item import Item
from sidecar.review.listing import Listing
from sidecar.service.review.client import ReviewClient

if TYPE_CHECKING:
    from sidecar.models.library import Library


class Console:
    """What one console keeps between requests."""

    def __init__(self, cluster: Cluster, config: Config, identities: Identities) -> None:
        self.identities = identities
        self.client = ReviewClient(cluster, config)
        self.broker = BrokerWatch(cluster)
        self.drift = DriftBoard(cluster)
        self.shadows = ShadowBoard(cluster)
        self.inspector = Inspector(config)

    @cached_property
    def models(self) -> "Library":
        from sidecar.models.library import Library

        return Library(self.client.config.models)


@dataclass
class Visit:
    """One request, by a reviewer who is known."""

    console: Console
    reviewer: Reviewer

    @property
    def client(self) -> ReviewClient:
        if not self.console.client.ready.is_set():
            raise _not_ready()
        return self.console.client

    @property
    def listing(self) -> Listing:
        client = self.client
        return Listing(client.view, client.claims, client.settings, time.time())

    @property
    def sees_everything(self) -> bool:
        return self.reviewer.tenants is None

    def item(self, verdict_id: str) -> Item:
        """Another tenant's item is as unknown as one that does not exist."""
        item = self.client.view.item(verdict_id)
        if item is None or not self.reviewer.selection().covers(item.verdict.tenant):
            raise HTTPException(404, "No item has this verdict id.")
        return item

    def require_all_tenants(self) -> None:
        if not self.sees_everything:
            raise HTTPException(403, "This covers every tenant, and you are limited to some.")


def _not_ready() -> HTTPException:
    return HTTPException(503, "The queues are being read from Kafka.", {"Retry-After": "2"})


def console_of(request: Request) -> Console:
    console: Console = request.app.state.console
    return console


# Async, like every route: the view belongs to the event loop's thread.
async def _visit(request: Request) -> Visit:
    console = console_of(request)
    reviewer = console.identities.of(request, time.time())
    if reviewer is None or reviewer.session in console.client.signed_out:
        raise HTTPException(401, "You are not signed in as a reviewer.", {"WWW-Authenticate": "Bearer"})
    # Until then, it is not known which sessions have ended.
    if reviewer.session and not console.client.ready.is_set():
        raise _not_ready()
    request.state.reviewer = reviewer
    return Visit(console, reviewer)


Visiting = Annotated[Visit, Depends(_visit)]
