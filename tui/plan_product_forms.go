package tui

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study/plan"
	"memaudit/tui/widget"
)

const newProduct = -1

func productForm(index int) planForm {
	return func(e env, step string, next effect) effect {
		product := plan.Product{Channels: []plan.Channel{plan.Text}}
		title := fmt.Sprintf("Product %d", len(currentPlan(e).Products)+1)
		if index != newProduct {
			product, title = e.status.Plan.Products[index], "Product"
		}
		aliases, another := strings.Join(product.Aliases, ", "), false
		channels := slices.Clone(product.Channels)
		return ask(title+step, func() effect {
			product.Name, product.Aliases, product.Channels = strings.TrimSpace(product.Name), splitList(aliases, ","), channels
			product.Setup = product.OrDefaults()
			then := next
			if step != "" && index == newProduct {
				then = all(succeed("Added %s. Later, a on Plan adds more products.", product.Name), next)
			}
			if another {
				then = all(succeed("Added %s.", product.Name),
					withEnv(func(e env) effect { return productForm(newProduct)(e, step, next) }))
			}
			return editPlan(e, func(p *plan.Plan) {
				if index == newProduct {
					p.AddProduct(product)
					return
				}
				if !e.status.Locked {
					p.RenameProduct(index, product.Name)
				}
				product.ID = p.Products[index].ID
				p.Products[index] = product
			}, then)
		}, func() []*huh.Group {
			offered := []plan.Channel{plan.Text, plan.Voice, plan.Image}
			for _, channel := range channels {
				if !slices.Contains(offered, channel) {
					offered = append(offered, channel)
				}
			}
			options := widget.Named(offered)
			second := []huh.Field{
				widget.Ticks("What can you send it?", "A probe on any other channel is NA (not available), and never a zero.", &channels,
					options).
					Height(len(options) + 2),
				field("Other names that give it away", "Optional, with commas: its character's, say. Reviewers see them masked.",
					&aliases),
				widget.Select("Is it under test?", &product.Control,
					huh.NewOption("Yes: compare it with the others", plan.Control("")),
					huh.NewOption("No: a control with no memory, to show the floor", plan.Floor),
					huh.NewOption("No: a control that is shown everything, to show the ceiling", plan.Ceiling)),
			}
			if index == newProduct {
				second = append(second, widget.Either("Is there another product?", &another, "No", "Yes"))
			}
			return []*huh.Group{huh.NewGroup(
				needed("Product name", "The companion app under test.", &product.Name),
				field("Subscription", "Such as Free or Pro.", &product.Plan),
				field("Model", "If the product says which it uses.", &product.Model).Placeholder(plan.UndisclosedModel),
				field("Memory settings", "", &product.Memory).Placeholder(plan.DefaultMemory),
			), huh.NewGroup(second...)}
		})
	}
}

// latestProductForm adds the first product, or reopens the last for someone who steps back.
func latestProductForm(e env, step string, next effect) effect {
	if n := len(currentPlan(e).Products); n > 0 {
		return productForm(n-1)(e, step, next)
	}
	return productForm(newProduct)(e, step, next)
}
