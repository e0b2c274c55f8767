@INF-013 @inferred
Feature: A record that cannot be read fails at its own turn
  A new value that is missing is not an empty one: a renamed field would delete keywords everywhere.
  Nor is a missing key field, if it outranks the one to be used: one claim's change would go to its
  whole policy.

  Scenario: The second of three records has no new value at all
    Given Imaging lists three records, and leaves the new value out of the second
    When the keyword job runs
    Then it ends with exit code 5
    And the error says "record 2: NewValue is missing"
    And OnBase is called 1 time
    And the history of record 1 is "Listed, Decided, Attempted, Sent, Processed"
    And the history of record 2 says "[INF-013]"
    And record 3 still waits

  Scenario: The claim number comes under another name, beside the policy number
    Given Imaging lists a change whose update has only these fields:
      | ClaimNum | PolicyNumber |
      | 7000001A | 800123       |
    When the keyword job runs
    Then it ends with exit code 5
    And the error says "record 1: an update's ClaimNumber is missing"
    And OnBase is not called

  Scenario: The claim number is there, and empty
    Given Imaging lists a change whose update has only these fields:
      | ClaimNumber | PolicyNumber |
      | nothing     | 800123       |
    When the keyword job runs
    Then OnBase finds the documents by POLICY NUMBER "800123"

  Scenario: The site has said that Imaging leaves empty fields out
    Given Imaging lists a change whose update has only these fields:
      | PolicyNumber |
      | 800123       |
    And Imaging is known to leave empty fields out
    When the keyword job runs
    Then OnBase finds the documents by POLICY NUMBER "800123"
