@OPS-026 @departure
Feature: A list of wanted values is compared with OnBase
  The legacy job lost calls for years, and no journal says which. Reconcile takes a list of the
  values that Imaging holds, and names each row whose documents differ. Flags are translated, and
  keys are ranked, as in a run. It changes nothing. A row that it cannot check is listed as such,
  and is never counted as right.

  Background:
    Given the site reads OnBase back
    And the custom queries are "CLAIMS|Claims Query"
    And in OnBase, "7000001A" has documents whose "CLAIM SECURED FLAG" is "Y, Y"
    And in OnBase, "7000002A" has documents whose "CLAIM SECURED FLAG" is "Y, N"

  Scenario: One secured claim has an open document
    When this list is reconciled:
      | Doc Type Group | Keyword            | Value | Claim Number |
      | CLAIMS         | CLAIM SECURED FLAG | R     | 7000001A     |
      | CLAIMS         | CLAIM SECURED FLAG | T     | 7000002A     |
    Then it ends with exit code 4
    And the log has the line "Line 3 (differs): CLAIM SECURED FLAG of claim number 7000002A should be "Y". OnBase shows "N" on document 4."
    And OnBase is not called

  Scenario: A claim whose documents cannot be seen is not counted as right
    When this list is reconciled:
      | Doc Type Group | Keyword            | Value | Claim Number |
      | CLAIMS         | CLAIM SECURED FLAG | R     | 7000001A     |
      | CLAIMS         | CLAIM SECURED FLAG | R     | 7000003A     |
    Then it ends with exit code 5
    And the log has the line "Summary: 1 right, 0 with a difference, 1 not checked"
