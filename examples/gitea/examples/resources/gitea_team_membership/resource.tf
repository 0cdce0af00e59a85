resource "gitea_team_membership" "ada" {
  team_id  = gitea_team.developers.id
  username = gitea_user.ada.username
}
