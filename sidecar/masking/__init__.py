"""Finds secrets and personal data, and hides them."""

from sidecar.masking.masks import Masker, mask_event, mask_secrets, repair, scrub

__all__ = ["Masker", "mask_event", "mask_secrets", "repair", "scrub"]
