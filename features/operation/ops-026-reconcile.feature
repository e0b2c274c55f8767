@OPS-026 @addition
Feature: A list of wanted values is compared with OnBase
  The legacy job lost calls too, and no journal says which. The command reconcile takes a list of
  the values that Imaging holds, and names each row whose documents differ. It changes nothing and
  needs no journal, so it can run before cut-over.

  The list is a CSV file or a workbook, with the limits of OPS-017. It needs the columns Doc Type
  Group, Keyword and Value, and one or more of Claim Number, Policy Number, Agency Number and Group
  Acronym. Values are Imaging's own, so flags are translated and keys are ranked as in a run. An
  empty value means that the keyword should be absent, and NULL is an empty key or flag.

  Each row is right, differs, or is not checked. It is not checked if it cannot be understood, has
  no documents, or could not be read in full, as after an outage. The exit code is 4 if a row
  differs, and otherwise 5 if one was not checked. With --output, the rows that are not right go to
  a file, which can be reconciled again later. A name that ends in .xlsx gives a workbook, which
  keeps leading zeros, and any other gives CSV.

  A change that is still in Imaging's queue shows as a difference, so make the list when the queue
  is empty.

  Background:
    Given the site reads OnBase back
    And the custom queries are "CLAIMS|Claims Query"
    And OnBase holds these documents:
      | document | claim    | CLAIM SECURED FLAG |
      | 101      | 7000001A | Y                  |
      | 102      | 7000001A | Y                  |
      | 103      | 7000002A | Y                  |
      | 104      | 7000002A | N                  |

  Scenario: One secured claim has an open document
    When this list is reconciled:
      | Doc Type Group | Keyword            | Value | Claim Number |
      | CLAIMS         | CLAIM SECURED FLAG | R     | 7000001A     |
      | CLAIMS         | CLAIM SECURED FLAG | T     | 7000002A     |
    Then it ends with exit code 4
    And the log has the line "Line 3 (differs): CLAIM SECURED FLAG of claim number 7000002A should be "Y". OnBase shows "N" on document 104."
    And OnBase is not called

  Scenario: A claim whose documents cannot be seen is not counted as right
    When this list is reconciled:
      | Doc Type Group | Keyword            | Value | Claim Number |
      | CLAIMS         | CLAIM SECURED FLAG | R     | 7000001A     |
      | CLAIMS         | CLAIM SECURED FLAG | R     | 7000003A     |
    Then it ends with exit code 5
    And the log has the line "Summary: 1 right, 0 with a difference, 1 not checked"
