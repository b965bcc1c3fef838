package io.foldmill.bench;

import java.util.SplittableRandom;

/** Lines of words drawn from a Zipf distribution, each line led by the number of its document. */
final class Corpus {
  private static final int VOCABULARY = 400_000;
  private static final int DOCUMENT_LINES = 1000;
  private static final String[] WORDS = vocabulary();

  private Corpus() {}

  static void appendLine(StringBuilder line, long number, SplittableRandom random) {
    line.append(number / DOCUMENT_LINES);
    for (int words = random.nextInt(6, 18); words > 0; words--) {
      line.append(' ').append(WORDS[zipf(VOCABULARY, random)]);
    }
  }

  /** Returns a rank below the bound, with a chance close to 1 / (rank + 1). */
  static int zipf(int bound, SplittableRandom random) {
    return (int) StrictMath.exp(random.nextDouble() * StrictMath.log(bound + 1)) - 1;
  }

  static StringBuilder appendLetters(StringBuilder text, int count, SplittableRandom random) {
    for (int i = 0; i < count; i++) {
      text.append((char) random.nextInt('a', 'z' + 1));
    }
    return text;
  }

  /** As in a language, the rarer words are the longer. */
  private static String[] vocabulary() {
    SplittableRandom random = new SplittableRandom(1);
    String[] words = new String[VOCABULARY];
    for (int rank = 0; rank < words.length; rank++) {
      int length = Integer.toString(rank).length() + random.nextInt(1, 5);
      words[rank] = appendLetters(new StringBuilder(), length, random).toString();
    }
    return words;
  }
}
