package io.foldmill.shuffle.merge;

import io.foldmill.shuffle.format.Entries;
import io.foldmill.shuffle.format.Entry;
import io.foldmill.shuffle.order.KeyOrder;
import io.foldmill.shuffle.order.Tournament;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Several sorted streams as one. Of equal keys, all of an earlier stream's come first. */
final class MergedEntries implements Entries {
  private final Entries[] sources;
  private final @Nullable Entry[] heads;
  private final Tournament tournament;
  private boolean started;
  private int winner = Tournament.NOBODY;

  private MergedEntries(List<Entries> sources, KeyOrder order) {
    this.sources = sources.toArray(new Entries[0]);
    heads = new Entry[sources.size()];
    tournament = new Tournament(order.newSlots(sources.size()), sources.size());
  }

  static Entries of(List<Entries> sources, KeyOrder order) {
    return switch (sources.size()) {
      case 0 -> () -> null;
      case 1 -> sources.get(0);
      default -> new MergedEntries(sources, order);
    };
  }

  @Override
  public @Nullable Entry next() throws IOException {
    if (winner != Tournament.NOBODY) {
      tournament.advanceWinner(advance(winner));
    } else if (!started) {
      started = true;
      for (int source = 0; source < sources.length; source++) {
        tournament.enter(source, advance(source));
      }
    }
    winner = tournament.winner();
    return winner == Tournament.NOBODY ? null : heads[winner];
  }

  private @Nullable Entry advance(int source) throws IOException {
    Entry head = sources[source].next();
    if (heads[source] != head) { // Storing a reference costs a barrier.
      heads[source] = head;
    }
    return head;
  }
}
