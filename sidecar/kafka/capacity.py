"""The bound on work in progress."""

from sidecar.kafka.settings import KafkaSettings


class Capacity:
    """Counts the records in flight and their bytes, against `max_in_flight` and `max_in_flight_bytes`."""

    def __init__(self, settings: KafkaSettings) -> None:
        self._settings = settings
        self.records = self._bytes = 0

    @property
    def room(self) -> int:
        """How many more records may be begun."""
        if self.spare_bytes <= 0:
            return 0
        return max(self._settings.max_in_flight - self.records, 0)

    @property
    def spare_bytes(self) -> int:
        return self._settings.max_in_flight_bytes - self._bytes

    def take(self, size: int) -> None:
        self.records += 1
        self._bytes += size

    def free(self, records: int, size: int) -> None:
        self.records -= records
        self._bytes -= size

    def clear(self) -> None:
        self.records = self._bytes = 0
