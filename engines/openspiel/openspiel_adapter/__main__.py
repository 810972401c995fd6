"""Serves the adapter on standard input and output."""

from leitai_adapter import serve
from openspiel_adapter.adapter import OpenSpielAdapter

if __name__ == "__main__":
    serve(OpenSpielAdapter())
