import sys

from leitai_adapter import serve
from zeroad_adapter.adapter import ZeroAD
from zeroad_adapter.network import enter_private_network
from zeroad_adapter.process import GameError

if not enter_private_network():
    print("No network namespace is allowed here: local programs can reach 0 A.D.", file=sys.stderr)
try:
    serve(ZeroAD())
except GameError as error:
    sys.exit(str(error))
