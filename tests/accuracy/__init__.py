"""Replays the deploys of public sites, and counts what is missed and what is sent for nothing."""
