@DEP-002 @departure
Feature: A listing that cannot be read is a failure
  The legacy job took such a listing for an empty one, so a sign-in page looked like "nothing due".
  Here the run ends with exit code 5.

  Scenario: Imaging answers with a sign-in page
    Given Imaging answers everything with a sign-in page
    When the retention job runs
    Then it ends with exit code 5
    And the error says "a sign-in page"
