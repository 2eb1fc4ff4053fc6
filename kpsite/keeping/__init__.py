"""Backups, and upgrades that can be taken back."""
