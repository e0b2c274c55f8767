@DEP-008 @departure
Feature: A blank claim number, or one with a wildcard, never reaches OnBase
  The legacy job sent such a number, and one such request could delete the documents of many claims.
  Here its batch is not archived, and the run fails with the error code "unsafe-claim-number".
  Correct the claim in Imaging, and run the date again.

  Scenario Outline: The second batch holds an unsafe number
    Given the claims "05000001B, 05000002B, 05000003B, <number>, 05000005B" are due
    And the batch size is "2"
    When the retention job runs
    Then it ends with exit code 5
    And the error says "the claim number of retention id 4 <cause>"
    And OnBase archives "05000001B, 05000002B"
    And the history of the batch of claim "05000003B" says "<cause>"
    And the history of the batch of claim "05000003B" says "[DEP-008]"

    Examples:
      | number | cause                           |
      |        | is blank                        |
      | 05*    | "05*" holds an OnBase wildcard  |
      | 050?   | "050?" holds an OnBase wildcard |
