"""The registry's rules for publishing, activating and quarantining a game's releases."""

from collections.abc import Sequence

from leitai.v1 import registry_pb2 as pb
from leitai_core.digests import digest_of
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.compatibility import incompatibilities
from leitai_core.game.manifests import Cartridge, Plugin, parse_manifest
from leitai_core.game.release import PLUGIN, Release, check_bytes, check_signatures
from leitai_core.keys import TrustFile
from leitai_registry.store import Store

_BY_OPERATOR = "QUARANTINED"
_MAX_REASON = 300


class ReleasePolicy:
    """Checks each request against the rules before it reaches the store. Its methods block."""

    def __init__(self, store: Store, trusted: TrustFile) -> None:
        self._store = store
        self._trusted = trusted

    def publish(self, files: dict[str, bytes], signatures: pb.Signatures) -> pb.Release:
        release = Release(files)
        self._check_signed([signatures], release.engine_digest, release.digest)
        stored = self._store.add(release, signatures)
        # Publishing rewrote the files, so lift any quarantine that was for a damaged one.
        if stored.quarantine.code not in ("", _BY_OPERATOR):
            self._store.quarantine(release.digest, None)
        return self.by_digest(release.digest)

    def add_signatures(self, digest: str, signatures: pb.Signatures) -> pb.Release:
        self._check_signed([signatures], self.by_digest(digest).engine_digest, digest)
        self._store.add_signatures(digest, signatures)
        return self.by_digest(digest)

    def activate(self, digest: str) -> pb.Release:
        release = self._require_servable(self.by_digest(digest))
        if parse_manifest(Cartridge, release.cartridge_json).replays_only:
            raise LeitaiError(
                "REPLAYS_ONLY",
                f"That release of {release.game} is stored only for its engine's replays, and has "
                "no boards or bots. Activate a whole one.",
            )
        active = self._store.active(release.game)
        is_intact = active and digest_of(active[0].plugin_json) == active[0].files[PLUGIN]
        previous = parse_manifest(Plugin, active[0].plugin_json) if is_intact else None
        if problems := incompatibilities(parse_manifest(Plugin, release.plugin_json), previous):
            serving = f"{active[0].version} goes on serving" if active else "none is serving"
            raise LeitaiError(
                "CALLER_UNSATISFIED",
                f"{release.game} {release.version} is stored but not activated, and {serving}. "
                f"Mend its plugin.json: {'; '.join(problems)}.",
            )
        self._store.activate(digest)
        return self.by_digest(digest)

    def roll_back(self, game: str) -> pb.Release:
        self.find(pb.GetReleaseRequest(game=game))
        if (digest := self._store.active_before(game)) is None:
            message = f"No release of {game} served before this one. Activate another."
            raise LeitaiError("NOTHING_EARLIER", message)
        self._require_servable(self.by_digest(digest))
        self._store.roll_back(game, digest)
        return self.find(pb.GetReleaseRequest(game=game))

    def quarantine(self, digest: str, reason: str) -> pb.Release:
        self.by_digest(digest)
        said = f"The operator says: {reason[:_MAX_REASON]}"
        quarantine = pb.Quarantine(code=_BY_OPERATOR, reason=said) if reason else None
        self._store.quarantine(digest, quarantine)
        return self._check_files(self.by_digest(digest))

    def set_ceilings(self, game: str, ceilings: pb.Ceilings) -> pb.Release:
        which = pb.GetReleaseRequest(game=game)
        self.find(which)
        self._store.set_ceilings(game, ceilings)
        return self.find(which)

    def games(self) -> list[pb.Release]:
        return [self._check_trust(each) for each in self._store.active()]

    def releases(self, game: str) -> list[pb.Release]:
        """List releases, checking every stored file against its signed digest."""
        if not (stored := self._store.every(game)) and game:
            self.find(pb.GetReleaseRequest(game=game))
        return [self._check_trust(self._check_files(each)) for each in stored]

    def quarantined(self) -> list[pb.Release]:
        """List the releases that are known to be quarantined, without reading any file."""
        checked = map(self._check_trust, self._store.summaries())
        return [each for each in checked if each.HasField("quarantine")]

    def by_digest(self, digest: str) -> pb.Release:
        return self.find(pb.GetReleaseRequest(release_digest=digest))

    def find(self, request: pb.GetReleaseRequest) -> pb.Release:
        match request.WhichOneof("which"):
            case "game":
                kind, name, found = "game", request.game, self._store.active(request.game)
            case "release_digest":
                kind, name = "release", request.release_digest
                found = self._store.by_digest(name)
            case "engine_digest":
                kind, name = "engine", request.engine_digest
                found = self._store.newest_with_engine(name)
            case _:
                raise LeitaiError("BAD_REQUEST", "Give a game, release_digest or engine_digest.")
        if not found:
            message = f"The registry has no {kind} {name}. Add it with `leitai cartridge publish`."
            raise LeitaiError(f"{kind.upper()}_UNKNOWN", message, Blame.MISSING)
        return self._check_trust(found[0])

    def file(self, release: pb.Release, path: str) -> bytes:
        if path not in release.files:
            message = f"The release has no file {path!r}. GetRelease lists its files."
            raise LeitaiError("FILE_UNKNOWN", message, Blame.MISSING)
        data = self._store.blob(release.files[path])
        try:
            check_bytes(path, data, release.files[path])
        except LeitaiError as error:
            if release.quarantine.code != _BY_OPERATOR:
                release.quarantine.CopyFrom(pb.Quarantine(code=error.code, reason=error.message))
                self._store.quarantine(release.release_digest, release.quarantine)
            raise
        return data

    def _check_files(self, release: pb.Release) -> pb.Release:
        """Read every file, and quarantine the release if one does not match its digest."""
        for path in sorted(release.files):
            try:
                self.file(release, path)
            except LeitaiError as error:
                # A storage outage proves nothing, so the release must not pass as intact.
                if error.blame is Blame.UNREACHABLE:
                    raise
                break
        return release

    def _require_servable(self, release: pb.Release) -> pb.Release:
        if self._check_files(release).HasField("quarantine"):
            quarantine = release.quarantine
            message = f"{release.game} {release.version} is quarantined. {quarantine.reason}"
            raise LeitaiError(quarantine.code, message)
        return release

    def _check_trust(self, release: pb.Release) -> pb.Release:
        """Mark the release as quarantined if no key that is trusted now has signed it.

        This is never stored, because the trusted keys can change at any time.
        """
        revoked = self._trusted.revoked()
        for signatures in release.signatures:
            signatures.revoked = signatures.key in revoked
        if not release.HasField("quarantine"):
            try:
                digests = release.engine_digest, release.release_digest
                self._check_signed(release.signatures, *digests)
            except LeitaiError as error:
                release.quarantine.CopyFrom(pb.Quarantine(code=error.code, reason=error.message))
        return release

    def _check_signed(self, offered: Sequence[pb.Signatures], engine: str, release: str) -> None:
        if offered and {each.key for each in offered} <= set(self._trusted.revoked()):
            message = "Every key that has signed it is revoked. Sign it with another."
            raise LeitaiError("KEY_REVOKED", message)
        keys = self._trusted.read()
        check_signatures(offered, keys, engine=engine, release=release, blame=Blame.INPUT)
