package io.foldmill.shuffle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.foldmill.shuffle.format.Entries;
import io.foldmill.shuffle.format.Entry;
import io.foldmill.shuffle.format.Records;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A record whose key and value hold one byte in each character, so they sort as their bytes do. */
record Pair(int partition, String key, String value) {
  static List<Pair> allOf(Entries entries, int partition) throws IOException {
    List<Pair> pairs = new ArrayList<>();
    for (Records records = new Records(entries); records.next(); ) {
      Entry entry = records.entry();
      pairs.add(
          new Pair(
              partition,
              new String(entry.key, entry.keyOffset, entry.keyLength, ISO_8859_1),
              new String(entry.values, records.valueOffset(), records.valueLength(), ISO_8859_1)));
    }
    return pairs;
  }
}
