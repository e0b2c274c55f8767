@DEP-004
Feature: Further cases of DEP-004
  The rule is stated in features/keyword_sync/dep-004-no-repeats.feature.

  Scenario: An update that a record lists twice is not a repeat
    Given person "40017" is on these claims:
      | claim    | documents |
      | 7000001A | 1         |
      | 7000001A | 1         |
    And its "CLAIMANT LAST NAME" changed from "Smith" to "Jones"
    When the keyword job runs
    Then OnBase is called for "7000001A, 7000001A"
