"""`indexwhen serve`."""

from typing import Any

import click

from indexwhen.cli.flags import RUNNING, flags
from indexwhen.config.loading import load_sites

_SERVING = ("listen", "every", "settle", "recheck_after", "environment", "branch", "workflow", "project", "console_url")


@click.command()
@click.argument("url", required=False)
@flags(*RUNNING, *_SERVING, "timezone")
def serve(**given: Any) -> None:
    """Run after each deploy, check the pages that a CMS names, and keep a schedule.

    Webhooks go to /hooks/SENDER, or to /hooks/SENDER/SITE when several sites are configured. SENDER is github, gitlab,
    netlify, vercel, cloudflare, render, woocommerce, ghost, shopify, webflow or generic. Their secret is
    INDEXWHEN_WEBHOOK_SECRET, or webhook_secret in the settings file. /healthz and /metrics show how each site is doing,
    and INDEXWHEN_CONSOLE_PASSWORD switches the console on.

    Example: INDEXWHEN_WEBHOOK_SECRET=... indexwhen serve example.com --every 6h
    """
    sites = load_sites(given)
    from indexwhen.server.app import serve_sites

    serve_sites(sites)
