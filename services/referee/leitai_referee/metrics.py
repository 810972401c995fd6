"""What the referee tells Prometheus."""

from prometheus_client import Counter, Gauge

RUNNING = Gauge("leitai_referee_matches_running", "Matches that are open now.")
MATCHES = Counter("leitai_referee_matches", "Matches that are over, by outcome.", ["outcome"])
TICKS = Counter("leitai_referee_ticks", "Ticks played.")
STRIKES = Counter("leitai_referee_strikes", "Strikes, by cause.", ["cause"])
FORFEITS = Counter("leitai_referee_forfeits", "Forfeits, by cause.", ["cause"])
REFUSED_ORDERS = Counter("leitai_referee_refused_orders", "Orders refused, by reason.", ["reason"])
