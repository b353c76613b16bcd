"""Hard limits on spend: reserve an upper estimate before a call, and settle after it."""
