package io.foldmill.cli.console;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LongestCommonSubsequenceDistance;

/** A mistake on the command line. Its message says all there is to say. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** A wrong letter, or a swap of two, is one letter taken out and one put in. */
  private static final int ONE_TYPO = 2;

  public UsageException(String message) {
    super(message);
  }

  /** Refuses a word, and suggests the known one that it is close to, if any. */
  public static UsageException unknown(
      String kind, String word, Collection<String> known, String help) {
    String suggestion =
        known.stream()
            .filter(name -> distance(word, name) <= (name.length() < 6 ? ONE_TYPO : 2 * ONE_TYPO))
            .min(Comparator.comparingInt(name -> distance(word, name)))
            .map(name -> " Did you mean '" + name + "'?")
            .orElse("");
    return new UsageException(
        "There is no " + kind + " '" + word + "'." + suggestion + "\n" + help);
  }

  private static int distance(String typed, String name) {
    return new LongestCommonSubsequenceDistance()
        .apply(typed.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
  }
}
