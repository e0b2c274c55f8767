@INF-001
Feature: With counting on and documents present, equal values are sent
  The legacy job looks at the count before it compares the values, so an unchanged value is sent
  whenever documents were counted and found. Its specification says so, in OP-004 and under
  BR-OBKS-005.

  Scenario: The adjuster is set to the name that it already had
    Given document counting is on
    And claim "7000001A" has 3 documents
    And its "ADJUSTER" changed from "Lee" to "Lee"
    When the keyword job runs
    Then OnBase is asked to set "ADJUSTER" to "LEE" on the documents of claim "7000001A"
    And the history of record 1 says "INF-001"
