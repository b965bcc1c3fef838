package io.foldmill.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;

/** The patched class against Hadoop's own, in all that a program can see. */
class TextPatchTest {
  /** Of each length in UTF-8, and halves of a surrogate pair, which may meet or stay alone. */
  private static final String LETTERS = "a\0\u007féÿ\u0100€\uffff\ud83d\ude00";

  /** The edges of UTF-8's ranges of first and following bytes. */
  private static final int[] BYTES = {
    0, 'a', 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc2, 0xc3, 0xdf, 0xe0, 0xe1, 0xed,
    0xef, 0xf0, 0xf1, 0xf4, 0xf5, 0xff
  };

  private final Class<?> patched = new Loader().patchedText();
  private final Random random = new Random(1);

  @Test
  void encodesAsHadoopDoes() throws Exception {
    Text stock = new Text();
    BinaryComparable ours = (BinaryComparable) patched.getConstructor().newInstance();
    for (int i = 0; i < 20_000; i++) {
      String string = string(random.nextInt(i % 100 == 0 ? 3000 : 25));
      byte[] before = ours.getBytes();

      stock.set(string);
      patched.getMethod("set", String.class).invoke(ours, string);

      assertThat(stateOf(ours)).isEqualTo(stateOf(stock));
      assertThat(before.length == 0 || ours.getBytes() != before).as("a new array").isTrue();
    }
  }

  @Test
  void decodesAsHadoopDoes() throws Exception {
    Text stock = new Text();
    Object ours = patched.getConstructor().newInstance();
    for (int i = 0; i < 200_000; i++) {
      byte[] bytes = new byte[random.nextInt(7)];
      for (int at = 0; at < bytes.length; at++) {
        bytes[at] = (byte) BYTES[random.nextInt(BYTES.length)];
      }

      stock.set(bytes);
      patched.getMethod("set", byte[].class).invoke(ours, (Object) bytes);

      assertThat(ours).hasToString(stock.toString());
    }
  }

  private String string(int length) {
    int letters = 1 + random.nextInt(LETTERS.length());
    StringBuilder string = new StringBuilder();
    while (string.length() < length) {
      string.append(LETTERS.charAt(random.nextInt(letters)));
    }
    return string.toString();
  }

  private static List<Object> stateOf(BinaryComparable text) throws ReflectiveOperationException {
    Object characters = text.getClass().getMethod("getTextLength").invoke(text);
    return List.of(Arrays.toString(text.getBytes()), text.getLength(), characters, text.toString());
  }

  /** Defines the class anew, and those nested in it. */
  private static final class Loader extends ClassLoader {
    Loader() {
      super(Text.class.getClassLoader());
    }

    Class<?> patchedText() {
      try {
        for (String nested : List.of("$1", "$2", "$Comparator")) {
          try (var in = Text.class.getResourceAsStream("Text" + nested + ".class")) {
            define(in.readAllBytes());
          }
        }
        return define(TextPatch.patchedText());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }
}
