package io.foldmill.engine.placement;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringTokenizer;

/** A table of names, given as text. An entry that ends in a slash stands for a whole package. */
final class Names {
  private final Set<String> exact = new HashSet<>();
  private final List<String> packages = new ArrayList<>();

  Names(String table) {
    for (StringTokenizer entries = new StringTokenizer(table); entries.hasMoreTokens(); ) {
      String entry = entries.nextToken();
      (entry.endsWith("/") ? packages : exact).add(entry);
    }
  }

  boolean include(String name) {
    for (String prefix : packages) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return exact.contains(name);
  }

  /** Returns whether it includes a method's name or its first word, as "get" of "getLength". */
  boolean includeVerbOf(String method) {
    int end = 0;
    while (end < method.length() && !Character.isUpperCase(method.charAt(end))) {
      end++;
    }
    return exact.contains(method) || exact.contains(method.substring(0, end));
  }
}
