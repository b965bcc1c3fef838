package io.foldmill.shuffle.order;

import io.foldmill.shuffle.format.Entry;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A tree of losers: finds which of several players holds the smallest key, in one comparison per
 * level. Of equal keys, the lowest player's wins. Player {@code i} uses slot {@code i}.
 */
public final class Tournament {
  public static final int NOBODY = -1;

  private final KeySlots slots;
  private final int players;
  private final boolean[] retired;

  // Node 0 holds the winner. A node keeps its loser's prefix, so most matches look no further.
  private final int[] losers;
  private final long[] prefixes;

  public Tournament(KeySlots slots, int players) {
    this.slots = slots;
    this.players = players;
    retired = new boolean[players];
    losers = new int[players];
    prefixes = new long[players];
    Arrays.fill(losers, NOBODY);
  }

  /** Gives a player its first key, or null if it has none. All must enter before anyone wins. */
  public void enter(int player, @Nullable Entry first) throws IOException {
    long prefix = load(player, first);
    int climber = player;
    int node = (players + player) >>> 1;
    // The first to reach a node waits there for the winner of the other side.
    for (; node > 0 && losers[node] != NOBODY; node >>>= 1) {
      int rival = losers[node];
      long rivalPrefix = prefixes[node];
      if (rivalPrefix == prefix ? winsTie(rival, climber, prefix) : rivalPrefix < prefix) {
        seat(node, climber, prefix);
        climber = rival;
        prefix = rivalPrefix;
      }
    }
    seat(node, climber, prefix);
  }

  /** Returns the player with the smallest key, or {@link #NOBODY} if all have run out. */
  public int winner() {
    return retired[losers[0]] ? NOBODY : losers[0];
  }

  /** Gives the winner its next key, or null if it has run out. */
  public void advanceWinner(@Nullable Entry next) throws IOException {
    int climber = losers[0];
    long prefix = load(climber, next);
    for (int node = (players + climber) >>> 1; node > 0; node >>>= 1) {
      int rival = losers[node];
      long rivalPrefix = prefixes[node];
      // Who wins is a coin toss, so the two swap places by a mask and not by a branch.
      long swap =
          rivalPrefix != prefix
              ? onesIfLess(rivalPrefix, prefix)
              : winsTie(rival, climber, prefix) ? -1 : 0;
      int playerBits = (rival ^ climber) & (int) swap;
      long prefixBits = (rivalPrefix ^ prefix) & swap;
      seat(node, rival ^ playerBits, rivalPrefix ^ prefixBits);
      climber ^= playerBits;
      prefix ^= prefixBits;
    }
    losers[0] = climber;
  }

  private long load(int player, @Nullable Entry entry) throws IOException {
    if (entry == null) {
      retired[player] = true;
      return Long.MAX_VALUE;
    }
    return slots.load(player, entry.key, entry.keyOffset, entry.keyLength);
  }

  private void seat(int node, int player, long prefix) {
    losers[node] = player;
    prefixes[node] = prefix;
  }

  private boolean winsTie(int a, int b, long prefix) {
    if (prefix == Long.MAX_VALUE && (retired[a] || retired[b])) {
      return retired[b];
    }
    boolean lowerWins = slots.isWhole(prefix) || slots.compare(Math.min(a, b), Math.max(a, b)) <= 0;
    return lowerWins == (a < b);
  }

  /** Returns the sign of {@code a - b} in every bit, corrected for overflow. */
  private static long onesIfLess(long a, long b) {
    long difference = a - b;
    return (difference ^ ((a ^ b) & (difference ^ a))) >> 63;
  }
}
