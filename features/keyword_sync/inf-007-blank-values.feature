@INF-007 @inferred
Feature: No value, an empty value and a blank value are equal
  A change from one of these three to another is no change. Any other value is compared, and sent,
  with its spaces.

  Background:
    Given document counting is off
    And claim "7000001A" has 3 documents

  Scenario: A change from no value to a blank one is not sent
    Given its "ADJUSTER" changed from nothing to "  "
    When the keyword job runs
    Then OnBase is not called

  Scenario: A change from no value to a name is sent
    Given its "ADJUSTER" changed from nothing to "Lee"
    When the keyword job runs
    Then OnBase is sent the value "LEE"

  Scenario: A space at the end of a name is a change
    Given its "ADJUSTER" changed from "Lee" to "Lee "
    When the keyword job runs
    Then OnBase is asked to set "ADJUSTER" to "LEE " on the documents of claim "7000001A"
