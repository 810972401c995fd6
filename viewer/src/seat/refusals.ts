// Finds the orders of a seat's last action that the referee or the game's rules refused.
export interface Refusal {
  reason: string;
  /** Missing if it is not known which order it was. */
  order?: unknown;
}

/** The referee's part of an `obs` message. */
export interface Refused {
  first: (Refusal & { index: number })[];
}

/** The rules list theirs under `key` in the view, and count only the orders that reached them. */
export function refusalsIn(
  refused: Refused | undefined,
  view: unknown,
  key: string | null | undefined,
  action: unknown,
): Refusal[] {
  const dropped = refused?.first ?? [];
  const listed = key ? (view as Record<string, unknown> | null)?.[key] : undefined;
  if (!Array.isArray(listed)) return dropped;
  const sent = Array.isArray(action) ? action : [];
  const passed = sent.filter((_, index) => !dropped.some((each) => each.index === index));
  return [...dropped, ...listed.map((it) => ({ reason: it.reason, order: passed[it.index] }))];
}
