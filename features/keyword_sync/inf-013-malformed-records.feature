@INF-013 @inferred
Feature: A record that cannot be read fails at its own turn
  The records before it are processed as usual. A field that is absent is not taken for an empty
  one, for two reasons:

  - If Imaging renamed the field for the new value, keywords would be deleted everywhere.
  - If it renamed the field for the claim number, one claim's change would go to its whole policy.
    So an absent key field fails the record if it ranks above the key that would be used
    (BR-OBKS-006).

  A site whose Imaging leaves empty fields out says so in the setting imaging.omits_nulls.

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
