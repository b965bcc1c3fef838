package io.foldmill.shuffle.buffer;

import io.foldmill.shuffle.Workspace;
import io.foldmill.shuffle.format.Entry;
import io.foldmill.shuffle.format.Values;
import io.foldmill.shuffle.order.KeyOrder;
import io.foldmill.shuffle.order.KeySlots;
import java.io.IOException;
import java.util.Arrays;

/**
 * Undoes grouping where the comparator overrules it. If keys with unequal bytes compare equal,
 * their groups form a <i>tie</i>, whose records must leave in the order in which they came and not
 * group by group.
 */
final class Interleaving {
  private static final int UNTIED = -1;
  private static final int HEARTBEAT_KEYS = 4096;

  private final Storage storage;
  private final GroupTable groups;
  private final KeySlots slots;
  private final Entry key = new Entry();

  /** For each group, the first group of its tie. */
  private final int[] leaders;

  // For each tied group, how far it has been read.
  private int[] firstValuesTaken = {};
  private int[] slices = {};
  private int[] offsets = {};

  Interleaving(Storage storage, KeyOrder order) {
    this.storage = storage;
    groups = storage.groups;
    slots = order.newSlots(2);
    leaders = new int[groups.count()];
    Arrays.fill(leaders, UNTIED);
  }

  /**
   * Turns sorted ids into steps, and moves the bounds to match. A step is an id, for all of that
   * head's values, or the complement of one, for the next value of a tied group.
   */
  int[] steps(int[] ids, int[] bounds, Workspace workspace) throws IOException {
    boolean tied = false;
    for (int partition = 0; partition + 1 < bounds.length; partition++) {
      tied |= findTies(ids, bounds[partition], bounds[partition + 1], workspace);
    }
    if (!tied) {
      return ids;
    }
    firstValuesTaken = new int[groups.count()];
    slices = new int[groups.count()];
    offsets = new int[groups.count()];
    return interleave(ids, bounds);
  }

  /** Only a group of several records can be out of order, so only their neighbours are compared. */
  private boolean findTies(int[] ids, int from, int to, Workspace workspace) throws IOException {
    boolean found = false;
    int settled = from;
    for (int i = from; i < to; i = Math.max(i + 1, settled)) {
      if (i % HEARTBEAT_KEYS == 0) {
        workspace.heartbeat();
      }
      if (!hasSeveralRecords(ids[i])) {
        continue;
      }
      int start = i;
      while (start > settled && tie(ids[start - 1], ids[start])) {
        start--;
      }
      settled = i + 1;
      while (settled < to && tie(ids[settled - 1], ids[settled])) {
        settled++;
      }
      if (settled - start > 1) {
        found = true;
        for (int member = start; member < settled; member++) {
          leaders[ids[member]] = ids[start];
        }
      }
    }
    return found;
  }

  private boolean hasSeveralRecords(int id) {
    return isGroup(id) && (groups.repeats(id) > 0 || groups.firstSlice(id) != Slices.NONE);
  }

  /** Other heads came after all groups, and the stable sort has left them there. */
  private boolean isGroup(int id) {
    return id < groups.count();
  }

  private boolean tie(int a, int b) throws IOException {
    return isGroup(a) && isGroup(b) && load(0, a) == load(1, b) && slots.compare(0, 1) == 0;
  }

  private long load(int slot, int id) throws IOException {
    storage.heads.locateKey(id, key);
    return slots.load(slot, key.key, key.keyOffset, key.keyLength);
  }

  private int[] interleave(int[] ids, int[] bounds) {
    Arrivals arrivals = storage.arrivals;
    int[] next = new int[groups.count()]; // By leader: first its tie's size, then its next step.
    for (int i = 0; i < arrivals.count(); i++) {
      int leader = leaders[arrivals.group(i)];
      if (leader != UNTIED) {
        next[leader]++;
      }
    }
    int[] steps = new int[storage.heads.count() - groups.count() + arrivals.count()];
    int stepCount = 0;
    for (int partition = 1, i = 0; partition < bounds.length; partition++) {
      for (; i < bounds[partition]; i++) {
        int id = ids[i];
        if (!isGroup(id) || leaders[id] == UNTIED) {
          steps[stepCount++] = id;
        } else if (leaders[id] == id) {
          int size = next[id];
          next[id] = stepCount;
          stepCount += size;
        }
      }
      bounds[partition] = stepCount;
    }
    for (int i = 0; i < arrivals.count(); i++) {
      int id = arrivals.group(i);
      if (leaders[id] != UNTIED) {
        steps[next[leaders[id]]++] = ~id;
      }
    }
    return steps;
  }

  /** Points the entry at a tied group's key and its next value. */
  void takeValue(int id, Entry entry) {
    storage.heads.locate(id, entry);
    if (firstValuesTaken[id] <= groups.repeats(id)) {
      firstValuesTaken[id]++;
      slices[id] = groups.firstSlice(id);
      return;
    }
    int nextSlice = storage.slices.read(slices[id], entry);
    int at = entry.valuesOffset + offsets[id];
    int size = Values.sizeAt(entry.values, at);
    offsets[id] += size;
    if (offsets[id] == entry.valuesLength) {
      slices[id] = nextSlice;
      offsets[id] = 0;
    }
    entry.setValues(entry.values, at, size);
  }
}
