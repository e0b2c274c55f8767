@INF-007 @inferred
Feature: No value, an empty value and a blank value are equal
  Other values are compared, and sent, with their spaces.

  Background:
    Given document counting is off
    And claim "7000001A" has 3 documents

  Scenario: From no value to a blank one
    Given its "ADJUSTER" changed from nothing to "  "
    When the keyword job runs
    Then OnBase is not called

  Scenario: From no value to a value
    Given its "ADJUSTER" changed from nothing to "Lee"
    When the keyword job runs
    Then OnBase is sent the values "LEE"

  Scenario: A space is added
    Given its "ADJUSTER" changed from "Lee" to "Lee "
    When the keyword job runs
    Then OnBase is asked to set "ADJUSTER" to "LEE " on the documents of claim "7000001A"
