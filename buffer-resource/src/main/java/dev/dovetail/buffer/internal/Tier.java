package dev.dovetail.buffer.internal;

/**
 * Who asks for memory. A floor is the charge of one largest chunk. Each tier leaves one floor free
 * for every tier after it:
 *
 * <pre>
 * tier     asks for                                 may fill the budget up to
 * USER     buffers, reservations, standing credit   limit - 3 floors
 * EXTRACT  a spilled chunk, read back for the user  limit - 2 floors
 * RECEIVE  an incoming chunk                        limit - 1 floor
 * SEND     a spilled chunk, read back for a peer    limit
 * </pre>
 *
 * <p>Received and queued chunks can all spill, so each later tier can always get one largest chunk,
 * and the budget cannot deadlock.
 */
public enum Tier {
  USER(3, Trigger.ALLOCATION),
  EXTRACT(2, Trigger.RELOAD),
  RECEIVE(1, Trigger.RECEIVE),
  SEND(0, Trigger.RELOAD);

  final int floorsLeftFree;
  final Trigger trigger;

  Tier(int floorsLeftFree, Trigger trigger) {
    this.floorsLeftFree = floorsLeftFree;
    this.trigger = trigger;
  }
}
