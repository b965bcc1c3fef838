package org.apache.hadoop.security;

import javax.security.auth.Subject;

/**
 * Internal to Foldmill. It sits in Hadoop's package because only there is a user's subject open.
 */
public final class FoldmillUsers {
  private FoldmillUsers() {}

  /**
   * Returns the same user with more credentials. The copy equals no other user, so Hadoop's cache
   * gives it file systems of its own.
   */
  public static UserGroupInformation copy(UserGroupInformation user, Credentials more) {
    Subject original = user.getSubject();
    Subject subject = new Subject();
    synchronized (original.getPrivateCredentials()) {
      for (Object credential : original.getPrivateCredentials()) {
        if (!(credential instanceof Credentials)) {
          subject.getPrivateCredentials().add(credential);
        }
      }
    }
    subject.getPrincipals().addAll(original.getPrincipals());
    subject.getPublicCredentials().addAll(original.getPublicCredentials());
    UserGroupInformation copy = new UserGroupInformation(subject);
    copy.addCredentials(user.getCredentials());
    copy.addCredentials(more);
    return copy;
  }
}
