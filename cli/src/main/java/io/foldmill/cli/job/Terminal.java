package io.foldmill.cli.job;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells out the characters in users' text that a terminal would obey instead of showing. */
final class Terminal {
  /** Control characters, and those that reverse the direction of the text around them. */
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069&&[^\\n\\t]]");

  private Terminal() {}

  /** Returns the text with its lines and tabs, and no other controls. */
  static String block(String text) {
    return UNSAFE
        .matcher(text.replace("\r\n", "\n"))
        .replaceAll(
            match -> Matcher.quoteReplacement("\\u%04x".formatted((int) match.group().charAt(0))));
  }

  /** Returns the text as one field of one line, so that it cannot pass for another row. */
  static String line(String text) {
    return block(text).replace("\n", "\\n").replace("\t", "\\t");
  }
}
