"""Serves the adapter, or refuses every game if OpenSpiel is not installed."""

from leitai_adapter import serve
from openspiel_adapter.adapter import OpenSpielAdapter

if __name__ == "__main__":
    serve(OpenSpielAdapter())
