<?xml version="1.0" encoding="UTF-8"?>
<!--
  Restates one of Hadoop's files of defaults without its prose, which is four fifths of it. A small
  job parses these files several times, so the command carries terse copies ahead of Hadoop's own.
-->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="/configuration">
    <configuration>
      <xsl:for-each select="property">
        <property name="{normalize-space(name)}">
          <!-- Hadoop reads an empty element as no value, but an empty attribute as an empty one. -->
          <xsl:for-each select="(value | final | tag)[. != '']">
            <xsl:attribute name="{name()}">
              <xsl:value-of select="."/>
            </xsl:attribute>
          </xsl:for-each>
        </property>
      </xsl:for-each>
    </configuration>
  </xsl:template>
</xsl:stylesheet>
