package io.foldmill.history.log;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.ConfigRedactor;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * The secrets among a job's settings, and their removal from any text.
 *
 * <p>A value is secret if its key is sensitive, if it is assigned to a sensitive name inside
 * another value (an environment variable, a JVM option, a URL's parameter), if it is the password
 * of a URL, or if a secret refers to it as {@code ${key}}.
 */
public final class Secrets {
  private static final String REDACTED = "<redacted>";

  /** A shorter secret is not looked for in other text, where it would match by chance. */
  private static final int SHORTEST_SOUGHT = 6;

  /** Hadoop's rules are made for its own keys. These catch the names that programs use. */
  private static final List<String> SENSITIVE_ENDINGS =
      List.of(
          "passwd",
          "pwd",
          "passphrase",
          "token",
          "credentials",
          "api.key",
          "apikey",
          "access.key",
          "secret.key",
          "secretkey",
          "private.key");

  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?<![\\w.-])([\\w.-]{1,200}+)(?: ?= ?|%3D|\" ?: ?)");

  /** A password may hold any character, so it runs until the next assignment or option. */
  private static final Pattern END_OF_VALUE = Pattern.compile("\\s(?:-|[\\w.]++=)");

  /** Matches {@code //user:password@} and Oracle's {@code thin:user/password@}. */
  private static final Pattern URL_PASSWORD =
      Pattern.compile("(?://[^\\s/:@]{0,200}+:|thin:[^\\s/:@]{1,200}+/)(?!\\d+/)([^\\s,]{1,200})@");

  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}$\\s:]++)");

  private final Configuration conf;
  private final ConfigRedactor hadoopRules;
  private final List<Property> settings = new ArrayList<>();
  private final Set<String> secretKeys = new HashSet<>();
  private final List<String> longestFirst = new ArrayList<>();

  /** Finds the secrets in these settings. */
  public Secrets(Configuration conf) {
    this.conf = conf;
    this.hadoopRules = new ConfigRedactor(conf);
    for (Property setting : Property.changedIn(conf)) {
      if (isSensitive(setting.key())) {
        learnKey(setting.key());
      }
      String value = withoutUrlPasswords(withoutAssignments(setting.value()));
      settings.add(new Property(setting.key(), value, setting.source()));
    }
  }

  /** Returns the settings that are not Hadoop's defaults, with no secret left in them. */
  public List<Property> redactedSettings() {
    List<Property> redacted = new ArrayList<>();
    for (Property setting : settings) {
      String value = secretKeys.contains(setting.key()) ? REDACTED : scrub(setting.value());
      redacted.add(new Property(setting.key(), value, setting.source()));
    }
    return redacted;
  }

  /** Returns the text without the secrets, which a message or a script may well repeat. */
  String scrub(String text) {
    String clean = text;
    for (String secret : longestFirst) {
      clean = clean.replace(secret, REDACTED);
    }
    return clean;
  }

  private boolean isSensitive(String name) {
    String asKey = name.toLowerCase(Locale.ROOT).replace('_', '.').replace('-', '.');
    for (String ending : SENSITIVE_ENDINGS) {
      if (asKey.endsWith(ending)) {
        return true;
      }
    }
    return hadoopRedacts(name) || (!asKey.equals(name) && hadoopRedacts(asKey));
  }

  private boolean hadoopRedacts(String key) {
    return !hadoopRules.redact(key, "").isEmpty();
  }

  private String withoutAssignments(String value) {
    StringBuilder clean = new StringBuilder();
    Matcher assignment = ASSIGNMENT.matcher(value);
    int copied = 0;
    for (int from = 0; assignment.find(from); from = Math.max(copied, assignment.end())) {
      if (isSensitive(assignment.group(1))) {
        clean.append(value, copied, assignment.end()).append(REDACTED);
        Matcher next = END_OF_VALUE.matcher(value);
        copied = next.find(assignment.end()) ? next.start() : value.length();
        String secret = value.substring(assignment.end(), copied);
        learn(secret);
        learn(secret.replaceFirst("(?s)^[\"']?([^\"'&;,\\s]*).*", "$1")); // More likely, just this.
      }
    }
    return clean.append(value, copied, value.length()).toString();
  }

  private String withoutUrlPasswords(String value) {
    if (value.indexOf('@') < 0) {
      return value;
    }
    StringBuilder clean = new StringBuilder();
    int copied = 0;
    for (Matcher url = URL_PASSWORD.matcher(value); url.find(); copied = url.end(1)) {
      clean.append(value, copied, url.start(1)).append(REDACTED);
      learn(url.group(1));
    }
    return clean.append(value, copied, value.length()).toString();
  }

  /** Learns whatever Hadoop could put in the place of {@code ${key}}. */
  private void learnKey(String key) {
    if (secretKeys.add(key)) {
      learn(conf.getRaw(key));
      learn(key.startsWith("env.") ? System.getenv(key.substring(4)) : System.getProperty(key));
    }
  }

  private void learn(@Nullable String secret) {
    if (secret == null) {
      return;
    }
    if (secret.strip().length() >= SHORTEST_SOUGHT) {
      longestFirst.add(secret.strip());
      longestFirst.sort((a, b) -> b.length() - a.length());
    }
    for (Matcher variable = VARIABLE.matcher(secret); variable.find(); ) {
      learnKey(variable.group(1));
    }
  }
}
