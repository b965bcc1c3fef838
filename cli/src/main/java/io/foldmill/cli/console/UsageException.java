package io.foldmill.cli.console;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** A mistake on the command line. Its message says all there is to say. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MOST_TYPOS = 2;

  public UsageException(String message) {
    super(message);
  }

  /** Refuses a word, and suggests the known one that it is close to, if any. */
  public static UsageException unknown(
      String kind, String word, Collection<String> known, String help) {
    String suggestion =
        known.stream()
            .filter(name -> distance(word, name) <= Math.min(MOST_TYPOS, name.length() / 2))
            .min(Comparator.comparingInt(name -> distance(word, name)))
            .map(name -> " Did you mean '" + name + "'?")
            .orElse("");
    return new UsageException("There is no " + kind + " '" + word + "'." + suggestion + "\n" + help);
  }

  private static int distance(String typed, String name) {
    return LevenshteinDistance.getDefaultInstance()
        .apply(typed.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
  }
}
